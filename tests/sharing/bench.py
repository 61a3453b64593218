"""bench.py BUILD PART...: the figures of docs/sharing.md and docs/lake.md. The parts are remote, last and lake."""

import gzip
import os
import resource
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from parts import NIGHTS, ask_duckdb, ask_spark, report, run, s3_server

BENCHMARKS, FLEET_NIGHTS, YEAR, REPEATS = 100, 100, 365, 3
S3 = "history:bucket/profiles"
SETS = """CREATE TEMPORARY VIEW base_runs AS SELECT uid FROM runs WHERE month = '2026-01';
CREATE TEMPORARY VIEW new_runs AS SELECT uid FROM runs WHERE month = '2026-03';
"""
QUESTIONS = {
    "top functions of all runs": "SELECT * FROM top_functions ORDER BY self DESC LIMIT 20",
    "a history in every benchmark": "SELECT * FROM function_history WHERE key = '{function}'",
    "a diff of two months": "SELECT * FROM function_diff ORDER BY delta DESC LIMIT 20",
    "the call tree of one run": "SELECT * FROM call_tree WHERE benchmark = 'bench-1' AND run_uid = '{uid}'",
}


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def show(what: str, figure: str) -> None:
    print(f"{what:<62}{figure}   load {os.getloadavg()[0]:.1f}", flush=True)


def timed(what: str, *arguments: object, **options: Any) -> None:
    began, cpu = time.monotonic(), children_cpu()
    said = run("profdb", *arguments, **options).stderr.strip()
    show(what, f"{time.monotonic() - began:7.2f} s, {children_cpu() - cpu:7.2f} s of CPU")
    print(f"    {said}")


def size_of(directory: Path) -> int:
    return sum(path.stat().st_size for path in directory.rglob("*") if path.is_file())


def show_size(what: str, directory: Path, gzipped: int) -> None:
    size = size_of(directory)
    show(what, f"{size / 1e6:7.2f} MB, {size / gzipped:.2f} times {gzipped / 1e6:.2f} MB")


class Bench:
    """The generated warehouse is kept under BUILD/bench/sharing for the next time."""

    def __init__(self, build: Path, scratch: Path) -> None:
        self.generate, self.scratch = build / "tests/bench/generate", scratch
        self.fleet, self.sizes = build / "bench/sharing/fleet.db", build / "bench/sharing/gzipped"

    def profiles(self, benchmarks: int, nights: int) -> Path:
        directory = Path(tempfile.mkdtemp(dir=self.scratch))
        run(self.generate, "nights", benchmarks, nights, cwd=directory)
        return directory

    def make_fleet(self) -> int:
        """Gives the size of its profiles, gzipped."""
        if not self.sizes.exists():
            directory = self.profiles(BENCHMARKS, FLEET_NIGHTS)
            run("profdb", "import", "--manifest", "manifest.csv", "--db", self.fleet, cwd=directory)
            self.sizes.write_text(
                str(sum(len(gzip.compress(path.read_bytes(), 6)) for path in directory.glob("*.folded")))
            )
            shutil.rmtree(directory)
        return int(self.sizes.read_text())

    def remote(self) -> None:
        gzipped = self.make_fleet()
        with s3_server(Path(tempfile.mkdtemp(dir=self.scratch))) as env:
            for kind, remote in ("a directory", self.scratch / "remote"), ("S3", S3):
                copy = self.scratch / "copy.db"
                for command, db in ("push", self.fleet), ("pull", copy):
                    timed(f"{command} of all runs, {kind}", command, remote, "--db", db, env=env)
                    timed(f"{command} with nothing to do, {kind}", command, remote, "--db", db, env=env)
                copy.unlink()
        show_size("the remote", self.scratch / "remote", gzipped)

    def last(self) -> None:
        """The other benchmarks' files are never read, so their profiles have one line."""
        directory, db, remote = self.profiles(1, YEAR), self.scratch / "year.db", self.scratch / "year"
        title, *nights = (directory / "manifest.csv").read_text().splitlines()
        (directory / "small.folded").write_text("main;work 1\n")
        others = [
            f"small.folded,bench-{number},{night.split(',', 2)[2]}"
            for number in range(2, BENCHMARKS + 1)
            for night in nights
        ]
        (directory / "manifest.csv").write_text("\n".join([title, *nights, *others]) + "\n")
        run("profdb", "import", "--manifest", "manifest.csv", "--db", db, cwd=directory)
        run("profdb", "push", remote, "--db", db)
        served = Path(tempfile.mkdtemp(dir=self.scratch))
        with s3_server(served) as env:
            shutil.copytree(remote, served / "objects/bucket/profiles", copy_function=os.link)
            for kind, place in ("a directory", remote), ("S3", S3):
                for _ in range(REPEATS):
                    db.unlink()
                    timed(
                        f"pull --last 30, {kind}",
                        "pull",
                        place,
                        "--benchmark",
                        "bench-1",
                        "--last",
                        30,
                        "--db",
                        db,
                        env=env,
                    )

    def lake(self) -> None:
        db, lake = self.scratch / "nightly.db", self.scratch / "lake"
        for night in NIGHTS:
            run("profdb", "import", night, "--db", db)
            run("profdb", "publish", self.scratch / "by-night", "--db", db)
        run("profdb", "publish", self.scratch / "at-once", "--db", db)
        for how in "at-once", "by-night":
            show_size(
                f"the lake of fixtures/nightly, {how}", self.scratch / how, sum(path.stat().st_size for path in NIGHTS)
            )
        gzipped = self.make_fleet()
        timed("publish of all runs", "publish", lake, "--db", self.fleet)
        timed("publish with nothing to do", "publish", lake, "--db", self.fleet)
        show_size("its lake", lake, gzipped)
        for table in sorted(path for path in lake.iterdir() if path.is_dir()):
            show_size(f"    {table.name}", table, gzipped)
        self.questions(lake)

    def questions(self, lake: Path) -> None:
        names = {
            "function": report("top", "bench-1@latest", "--db", self.fleet)[0]["function"],
            "uid": report("runs", "bench-1@latest", "--db", self.fleet)[0]["uid"],
        }
        asked = {f"{name} {turn}": sql.format(**names) for turn in range(REPEATS) for name, sql in QUESTIONS.items()}
        for engine in os.environ["ENGINES"].split():
            for executors in (1, 2) if engine == "spark" else (0,):
                began = time.monotonic()
                answers = (
                    ask_spark(lake, SETS, asked, self.scratch / f"spark-{executors}", executors)
                    if executors
                    else ask_duckdb(lake, SETS, asked)
                )
                title = f"Spark on {executors}" if executors else "DuckDB"
                show(f"{title}: start and end", f"{time.monotonic() - began - sum(answers.seconds.values()):7.2f} s")
                for name in QUESTIONS:
                    median = statistics.median(answers.seconds[f"{name} {turn}"] for turn in range(REPEATS))
                    show(f"{title}: {name}, {len(answers.rows[f'{name} 0'])} rows", f"{median:7.2f} s")


def main(build: Path, parts: list[str]) -> None:
    (build / "bench/sharing").mkdir(parents=True, exist_ok=True)
    for part in parts:
        with tempfile.TemporaryDirectory(dir=build / "bench/sharing") as scratch:
            bench = Bench(build, Path(scratch))
            choices: dict[str, Callable[[], None]] = {"remote": bench.remote, "last": bench.last, "lake": bench.lake}
            choices[part]()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
