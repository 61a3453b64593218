"""publish, and the shipped SQL on each engine of $ENGINES. The expected figures are the warehouse's own."""

import json
import math
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from collections import defaultdict
from pathlib import Path

from parts import NIGHTS, ROOT, Answers, Row, ask_duckdb, ask_spark, kill, report, run, started

PROFILES = """callgrind/words-rubyprof.callgrind csv/stacks.csv cube/heat-base.cube.gz cube/omp-params.cubex.dump-w.txt
    firefox/perf-gecko-flat.json folded/small.folded gprof/calc-bsd.gprof.txt jfr/short.jfr.json.gz
    mercury/queens-v9-nocov.data perf/cpp-two-events.perf.txt.gz pprof/go-mem.pb.gz pstats/report-py311.pstats
    rprof/names-newline.out speedscope/rbspy.speedscope.json stackprof/graph.dump v8/node20.cpuprofile""".split()
NAMES = [
    "../up",
    "App",
    "app",
    "007",
    "null",
    "NULL",
    ".",
    "größe: 50% 'a' \"b\" [*]|\\",
    "a=b/c\n",
    "__HIVE_DEFAULT_PARTITION__",
]
TEXT = "a,\"b\" 'c'\r\n\\N ü"

# For each view: the columns that tell its rows apart, and those that are added up. Rows of zeros are left out.
VIEWS = {
    "sample_values": ("metric, unit, thread, labels", "value"),
    "flat_profile": ("metric, unit, function, key, file, module, total_kind", "self, total, total_min, calls"),
    "call_tree": ("metric, unit, level, function, path", "self, total"),
    "call_edges": ("metric, unit, caller, callee", "calls, cost"),
    "result_medians": ("case_name, package, metric, unit, outcome, higher_is_better", "value, repetitions, position"),
    "result_values": ("case_name, package, metric, unit, repetition", "value, iterations"),
}
FINDINGS = "id, benchmark, metric, function, case_name, kind, status, name, note, base, new"
SETS = """CREATE TEMPORARY VIEW base_runs AS
SELECT uid FROM runs WHERE benchmark = 'orders' AND name BETWEEN 'night-10' AND 'night-13';
CREATE TEMPORARY VIEW new_runs AS
SELECT uid FROM runs WHERE benchmark = 'orders' AND name BETWEEN 'night-13' AND 'night-16';
"""
QUESTIONS = {view: f"SELECT run_uid, benchmark, {keys}, {sums} FROM {view}" for view, (keys, sums) in VIEWS.items()} | {
    "runs": "SELECT uid, benchmark, name, commit_id, taken_at, format, shape, iterations FROM runs",
    "run_tags": "SELECT run_uid, key, value FROM run_tags",
    "run_metrics": "SELECT run_uid, metric, unit, total FROM run_metrics",
    "findings": f"SELECT {FINDINGS} FROM findings",
    "nodes": "SELECT * FROM nodes",
    "tree_ids": "SELECT DISTINCT node_id, parent_id, function_id, level FROM call_tree",
    "stack_frames": """SELECT stack_id, max(level) AS level, max_by(function_id, level) AS leaf
                       FROM stack_frames GROUP BY stack_id""",
    "top": "SELECT key, self FROM top_functions WHERE metric = 'samples'",
    "history": "SELECT * FROM function_history WHERE metric = 'cpu' AND key = 'main.dedupeIDs'",
    "diff": "SELECT * FROM function_diff WHERE metric = 'cpu'",
}


def sums(rows: list[Row], keys: str, figures: str) -> dict[tuple[object, ...], float]:
    added: dict[tuple[object, ...], float] = defaultdict(float)
    for row in rows:
        for figure in figures.split(", "):
            if row[figure]:
                added[(*(row[key] for key in keys.split(", ")), figure)] += row[figure]
    return {key: value for key, value in added.items() if value}


def raw(lake: Path, sql: str) -> list[Row]:
    printed = run(
        "duckdb", "-no-init", "-list", "-noheader", "-c", f"SELECT to_json(t) FROM ({sql}) t", cwd=lake
    ).stdout
    return [json.loads(line) for line in printed.splitlines()]


def files_of(lake: Path) -> list[tuple[Path, int]]:
    return sorted((path, path.stat().st_ino) for path in lake.rglob("*") if path.is_file())


class Case(unittest.TestCase):
    def assert_figures(self, got: dict[tuple[object, ...], float], wanted: dict[tuple[object, ...], float]) -> None:
        self.assertTrue(wanted)
        keys = got.keys() | wanted.keys()
        wrong = [
            (key, got.get(key), wanted.get(key))
            for key in keys
            if not math.isclose(got.get(key, 0), wanted.get(key, 0), rel_tol=1e-11)
        ]
        self.assertEqual(wrong[:3], [])


class Views(Case):
    """Two warehouses have published overlapping runs, each unaware of the other. Then one has edited some."""

    scratch: Path
    answers: dict[str, Answers]

    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        lake, first, whole = scratch / "lake", scratch / "first.db", scratch / "whole.db"
        odd = scratch / "odd.csv"
        odd.write_text('stack,samples\n"a ""b"", c;\\N;é",3\n')
        run("profdb", "import", *NIGHTS[:14], "--benchmark", "orders", "--db", first)
        run("profdb", "import", *reversed(NIGHTS), "--benchmark", "orders", "--db", whole)
        run("profdb", "import", *(ROOT / "fixtures" / name for name in PROFILES), "--benchmark", "{dir}", "--db", whole)
        for name in NAMES:
            run(
                "profdb",
                "import",
                odd,
                f"--benchmark={name}",
                "--tag",
                f"k={TEXT}",
                "--tag",
                "empty=",
                "--iterations",
                0.1,
                "--db",
                whole,
            )
        for day in range(1, 8):
            cost, profile, results = 100 if day < 6 else 150, scratch / "tied.folded", scratch / "results.txt"
            steady = "".join(f"main;work{number} {number * 10000 + day}\n" for number in range(1, 9))
            profile.write_text(f"{steady}main;parse {cost * 1000 + day}\n")
            lines = (f"BenchmarkParse-8 50 {cost + day / 8 + turn} ns/op 16 B/op\n" for turn in range(3))
            results.write_text("pkg: example.com/app\n" + "".join(lines) + "--- FAIL: BenchmarkBroken\n")
            tied = "--results", results, "--case", "Parse", "--benchmark", "parser", "--time", f"2026-01-0{day}"
            run("profdb", "import", profile, *tied, "--db", whole)
        run("profdb", "publish", scratch / "apart", "--db", first)
        run("profdb", "publish", lake, "--db", whole)
        shutil.copytree(scratch / "apart", lake, dirs_exist_ok=True)
        run("profdb", "rm", "night-02.pb.gz", "--db", whole)
        run("profdb", "tag", "night-03.pb.gz", "host=a", "--set-commit", "abc", "--db", whole)
        run("profdb", "tag", "small.folded", "--set-benchmark", "moved", "--db", whole)
        run(
            "profdb",
            "triage",
            report("findings", "--db", whole)[0]["id"],
            "--as",
            "accepted",
            "--note",
            TEXT,
            "--db",
            whole,
        )
        for db in whole, first:
            run("profdb", "publish", lake, "--db", db)
        cls.answers = {
            engine: ask_spark(lake, SETS, QUESTIONS, scratch / "spark")
            if engine == "spark"
            else ask_duckdb(lake, SETS, QUESTIONS)
            for engine in os.environ["ENGINES"].split()
        }

    def profdb(self, *arguments: object) -> list[Row]:
        return report(*arguments, "--db", self.scratch / "whole.db")

    def each(self, question: str) -> list[list[Row]]:
        return [answers.rows[question] for answers in self.answers.values()]

    def test_each_view_has_the_costs_of_the_warehouses_own(self) -> None:
        for view, (keys, figures) in VIEWS.items():
            runs = "(SELECT id AS run_id, uid, benchmark FROM runs) r USING (run_id)"
            wanted = self.profdb(
                "sql", f"SELECT uid AS run_uid, r.benchmark, {keys}, {figures} FROM {view} JOIN {runs}"
            )
            for engine, answers in self.answers.items():
                with self.subTest(view=view, engine=engine):
                    self.assert_figures(
                        *(sums(rows, f"run_uid, benchmark, {keys}", figures) for rows in (answers.rows[view], wanted))
                    )

    def test_runs_and_findings_are_there_once_as_last_edited(self) -> None:
        for question, sql in {
            "runs": QUESTIONS["runs"],
            "run_tags": "SELECT uid AS run_uid, key, value FROM run_tags JOIN runs ON id = run_id",
            "run_metrics": """SELECT uid AS run_uid, m.name AS metric, unit, total
                              FROM run_metrics JOIN runs r ON r.id = run_id JOIN metrics m ON m.id = metric_id""",
            "findings": QUESTIONS["findings"],
        }.items():
            wanted = self.profdb("sql", sql)
            self.assertTrue(wanted)
            for rows in self.each(question):
                self.assertCountEqual(rows, wanted)

    def test_a_case_and_the_function_that_explains_it_share_an_id(self) -> None:
        for rows in self.each("findings"):
            tied = [row for row in rows if row["benchmark"] == "parser"]
            self.assertCountEqual([row["function"] for row in tied], [None, "parse"])
            self.assertEqual(len({row["id"] for row in tied}), 1)

    def test_a_path_has_one_id_as_a_stack_and_as_a_node_on_every_engine(self) -> None:
        trees = [
            {row["id"]: (row["parent_id"], row["function_id"], row["level"]) for row in rows}
            for rows in self.each("nodes")
        ]
        for tree, nodes, paths, stacks in zip(
            trees, self.each("nodes"), self.each("tree_ids"), self.each("stack_frames"), strict=True
        ):
            self.assertEqual((tree, len(tree)), (trees[0], len(nodes)))
            self.assertTrue(
                all(level == (0 if parent is None else tree[parent][2] + 1) for parent, _, level in tree.values())
            )
            self.assertTrue(
                paths
                and all(tree[row["node_id"]] == (row["parent_id"], row["function_id"], row["level"]) for row in paths)
            )
            self.assertTrue(stacks and all(tree[row["stack_id"]][1:] == (row["leaf"], row["level"]) for row in stacks))

    def test_the_top_functions_are_of_all_benchmarks(self) -> None:
        wanted = self.profdb("sql", "SELECT key, self FROM flat_profile WHERE metric = 'samples'")
        for rows in self.each("top"):
            self.assert_figures(sums(rows, "key", "self"), sums(wanted, "key", "self"))

    def test_a_history_has_profdbs_costs_and_finding(self) -> None:
        wanted = self.profdb("history", "main.dedupeIDs", "--benchmark", "orders")
        for rows in self.each("history"):
            self.assert_figures(sums(rows, "name", "self, total"), sums(wanted, "name", "self, total"))
            self.assertEqual(
                [(row["name"], row["kind"]) for row in rows if row["finding"]], [("night-13.pb.gz", "regression")]
            )

    def test_a_diff_has_profdbs_costs_and_the_published_verdict(self) -> None:
        wanted = self.profdb("diff", "night-10.pb.gz..night-12.pb.gz", "night-13.pb.gz..night-15.pb.gz")
        figures = "base, new, base_total, new_total"
        for rows in self.each("diff"):
            self.assert_figures(sums(rows, "key", figures), sums(wanted, "function", figures))
            self.assertEqual(
                [(row["key"], row["kind"]) for row in rows if row["finding"]], [("main.dedupeIDs", "regression")]
            )

    @unittest.skipUnless("spark" in os.environ["ENGINES"], "Spark is not among $ENGINES")
    def test_both_of_sparks_executors_did_some_of_the_work(self) -> None:
        self.assertEqual(len(self.answers["spark"].executors), 2)


class Publishing(Case):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.lake, self.db = self.scratch / "it's [a] lake*", self.scratch / "profiles.db"

    def profdb(self, *arguments: object, status: int = 0) -> str:
        return run("profdb", *arguments, "--db", self.db, status=status).stderr

    def assert_no_row_repeats(self) -> None:
        """Without the views, which would hide it."""
        wanted = report(
            "sql", "SELECT uid AS run_uid, total FROM runs JOIN run_metrics ON run_id = id", "--db", self.db
        )
        for table, column in ("samples", "value"), ("flat_profile", "self"):
            got = raw(self.lake, f"SELECT run_uid, sum({column}) AS total FROM '{table}/**/*.parquet' GROUP BY 1")
            self.assert_figures(sums(got, "run_uid", "total"), sums(wanted, "run_uid", "total"))
        for table, key in ("runs", "uid"), ("stacks", "id"), ("functions", "id"):
            self.assertEqual(
                raw(self.lake, f"SELECT {key} FROM '{table}/**/*.parquet' GROUP BY 1 HAVING count(*) > 1"), []
            )

    def test_only_what_is_new_is_added(self) -> None:
        self.profdb("import", *NIGHTS[:14])
        self.assertIn("14 new runs, 0 edited runs and 1 finding", self.profdb("publish", self.lake))
        before = files_of(self.lake)
        self.profdb("publish", self.lake)
        self.assertEqual(files_of(self.lake), before)
        self.db = self.scratch / "other.db"
        self.profdb("import", *NIGHTS)
        self.assertIn("10 new runs", self.profdb("publish", self.lake))
        self.assertLessEqual(set(before), set(files_of(self.lake)))
        self.assert_no_row_repeats()

    def test_a_batch_that_was_cut_short_is_completed_although_more_runs_have_come(self) -> None:
        self.profdb("import", *NIGHTS[:5])
        self.profdb("publish", self.lake)
        for table in "flat_profile", "runs", "findings":
            shutil.rmtree(self.lake / table)
        self.profdb("import", *NIGHTS[5:9])
        self.profdb("publish", self.lake)
        self.assert_no_row_repeats()

    def test_it_can_be_killed_and_run_again(self) -> None:
        for number in range(20):
            self.profdb("import", NIGHTS[number], "--benchmark", number)
        env = os.environ | {"TMPDIR": str(self.scratch)}
        for table in "functions", "samples", "runs":
            with started(
                "profdb", "publish", self.lake, "--db", self.db, env=env, stderr=subprocess.DEVNULL
            ) as publisher:
                while publisher.poll() is None and not any((self.lake / table).rglob("*.parquet")):
                    time.sleep(0.001)
                kill(publisher)
        self.profdb("publish", self.lake)
        self.assert_no_row_repeats()

    def test_a_finding_that_is_refuted_is_withdrawn(self) -> None:
        self.profdb("import", *NIGHTS[:13])
        self.profdb("publish", self.lake)
        self.profdb("import", NIGHTS[0], "--time", "2026-11-14T02:00:00Z")
        self.profdb("publish", self.lake)
        statuses = raw(self.lake, "SELECT status FROM 'findings/**/*.parquet' ORDER BY published_at")
        self.assertEqual([row["status"] for row in statuses], ["open", "withdrawn"])

    def test_the_lake_is_at_most_a_fifth_larger_than_the_gzipped_profiles(self) -> None:
        self.profdb("import", *NIGHTS)
        self.profdb("publish", self.lake)
        size = sum(path.stat().st_size for path, _ in files_of(self.lake))
        self.assertLessEqual(size, 1.2 * sum(path.stat().st_size for path in NIGHTS))

    def test_a_deep_stack_a_long_name_and_a_huge_cost(self) -> None:
        profile = self.scratch / "deep.folded"
        profile.write_text("f;" * 200_000 + f"g {2**53 + 1}\n")
        self.profdb("import", profile, "--benchmark", "é" * 300)
        self.assertIn("were rounded", self.profdb("publish", self.lake))
        self.assertEqual(raw(self.lake, "SELECT len(frames) AS depth FROM 'stacks/*.parquet'"), [{"depth": 200_001}])

    def test_a_wrong_place_or_a_damaged_lake_is_an_error(self) -> None:
        self.profdb("import", NIGHTS[0])
        self.assertIn("holds other files", self.profdb("publish", self.scratch, status=2))
        self.assertIn("not through rclone", self.profdb("publish", "history:lake", status=2))
        self.profdb("publish", self.lake)
        victim = next(self.lake.glob("runs/*/*/*.parquet"))
        victim.write_bytes(victim.read_bytes()[:-9])
        self.assertIn(victim.name, self.profdb("publish", self.lake, status=2))
