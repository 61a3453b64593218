"""push and pull through rclone, against its own S3 server."""

import subprocess
import tempfile
import time
import unittest
from contextlib import ExitStack
from pathlib import Path

from parts import NIGHTS, Row, kill, report, run, s3_server, started

REMOTE = "history:bucket/profiles"
RUNS = """SELECT uid, benchmark, name, taken_at, is_accepted, key, value,
                 (SELECT sum(self) FROM flat_profile WHERE run_id = id) AS cost
          FROM runs LEFT JOIN run_tags ON run_id = id ORDER BY uid, key"""


class Rclone(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.env = self.enterContext(s3_server(self.scratch))

    def profdb(self, db: str, *arguments: object, status: int = 0, **env: str) -> str:
        return run("profdb", "--db", self.scratch / db, *arguments, status=status, env=self.env | env).stderr

    def runs(self, db: str) -> list[Row]:
        return report("sql", RUNS, "--db", self.scratch / db)

    def findings(self, db: str) -> list[tuple[str, ...]]:
        return [(row["id"], row["function"], row["status"]) for row in report("findings", "--db", self.scratch / db)]

    def objects(self, pattern: str = "*.*") -> list[Path]:
        return sorted((self.scratch / "objects").rglob(pattern))

    def test_eight_writers_of_which_some_are_killed_end_with_one_history(self) -> None:
        writers = [f"writer-{number}" for number in range(8)]
        for number, db in enumerate(writers):
            self.profdb(db, "import", *NIGHTS[number::8], "--benchmark", "shared", "--tag", f"host={db}")
            self.profdb(db, "import", *NIGHTS, "--benchmark", db)
            self.profdb(db, "tag", f"{db}@all", "checked=yes")
            self.profdb("all", "merge", self.scratch / db)
        with ExitStack() as stack:
            commands = (["profdb", "push", REMOTE, "--db", self.scratch / db] for db in writers)
            pushes = [
                stack.enter_context(started(*words, env=self.env, stderr=subprocess.DEVNULL)) for words in commands
            ]
            doomed = dict(list(zip(writers, pushes, strict=True))[::3])
            while doomed:
                for db, push in list(doomed.items()):
                    if self.objects(f"{db}-*/runs/*.run") or push.poll() is not None:
                        kill(doomed.pop(db))
                time.sleep(0.005)
            self.assertEqual([push.wait() for number, push in enumerate(pushes) if number % 3], [0] * 5)
        self.profdb("reader", "pull", REMOTE)
        self.profdb("reader", "verify")
        whole = {(row["uid"], row["cost"]) for row in self.runs("all")}
        arrived = {(row["uid"], row["cost"]) for row in self.runs("reader")}
        self.assertLessEqual(arrived, whole)
        self.assertGreaterEqual(len(arrived), 5 * 27)
        for db in writers[::3]:
            self.profdb(db, "push", REMOTE)
        for db in "reader", writers[0]:
            self.profdb(db, "pull", REMOTE)
            self.assertEqual(self.runs(db), self.runs("all"))
            self.assertEqual(self.findings(db), self.findings("all"))
        self.assertEqual(len(self.objects("*.run")), 8 * 27)

    def test_edits_and_old_findings_reach_a_fresh_runner(self) -> None:
        benchmark = "../Größe: 50% *"
        self.profdb("a", "import", *NIGHTS, "--benchmark", benchmark)
        self.profdb("a", "rm", "night-24.pb.gz")
        self.profdb("a", "triage", self.findings("a")[0][0], "--as", "accepted")
        self.profdb("a", "push", REMOTE)
        before = self.objects()
        self.assertIn("0 runs, 0 edits and 0 findings", self.profdb("a", "push", REMOTE))
        self.profdb("b", "pull", REMOTE, "--benchmark", benchmark, "--last", 4)
        self.profdb("b", "push", REMOTE)
        self.assertEqual(self.objects(), before)
        self.assertEqual(self.findings("b"), self.findings("a"))
        self.assertEqual([status for _, _, status in self.findings("b")], ["accepted", "open"])
        self.profdb("b", "check", "--strict", status=1)

    def test_a_damaged_object_is_named_and_the_rest_goes_in(self) -> None:
        self.profdb("a", "import", *NIGHTS[:3])
        self.profdb("a", "push", REMOTE)
        victim = self.objects("*.run")[1]
        path = REMOTE + str(victim).partition("bucket/profiles")[2]
        run("rclone", "rcat", path, input="something else", env=self.env)
        self.assertIn(path, self.profdb("b", "pull", REMOTE, status=2))
        self.assertEqual(
            [row["name"] for row in report("runs", "--db", self.scratch / "b")], [NIGHTS[0].name, NIGHTS[2].name]
        )

    def test_a_remote_that_cannot_be_reached_is_never_taken_for_an_empty_one(self) -> None:
        self.profdb("a", "import", NIGHTS[0])
        self.profdb("a", "push", REMOTE)
        quick = {"RCLONE_RETRIES": "1", "RCLONE_LOW_LEVEL_RETRIES": "1"}
        for remote in "history:bucket/mistyped", "history:mistyped/profiles":
            self.assertIn("there is no remote here", self.profdb("b", "pull", remote, status=2, **quick))
        self.assertIn("rclone ended with status", self.profdb("b", "pull", "mistyped:bucket/profiles", status=2))
        self.assertIn("holds other files", self.profdb("a", "push", "history:bucket", status=2))
        for db, command in ("a", "push"), ("b", "pull"):
            said = self.profdb(db, command, REMOTE, status=2, RCLONE_CONFIG_HISTORY_SECRET_ACCESS_KEY="wrong", **quick)
            self.assertIn("rclone ended with status", said)
        self.assertFalse((self.scratch / "b").exists())
        self.assertEqual(list(self.scratch.glob("profdb-*")), [])
