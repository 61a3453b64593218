"""The jobs of docs/nightly/: their syntax, and their commands against a real S3 server."""

import shutil
import tempfile
import unittest
from pathlib import Path

import yaml
from parts import NIGHTS, ROOT, report, run, s3_server

JOBS = ROOT / "docs/nightly"


def last_command(name: str, job: str) -> str:
    document = yaml.safe_load((JOBS / name).read_text())
    return str(document["jobs"][job]["steps"][-1]["run"] if "jobs" in document else document[job]["script"][-1])


class Jobs(unittest.TestCase):
    def test_actionlint_finds_no_fault(self) -> None:
        run("actionlint", *sorted(JOBS.glob("github-*.yml")))

    def test_on_github(self) -> None:
        self.follow(last_command("github-nightly.yml", "profile"), last_command("github-pull-request.yml", "profile"))

    def test_on_gitlab(self) -> None:
        self.follow(
            last_command("gitlab-ci.yml", "nightly profile"),
            last_command("gitlab-ci.yml", "profile of a merge request"),
        )

    def follow(self, night: str, change: str) -> None:
        """The fixtures' first regression is on night 13."""
        scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        env = self.enterContext(s3_server(scratch))
        env |= {
            "REMOTE": "history:bucket/profiles",
            "BENCHMARK": "server",
            "GITHUB_STEP_SUMMARY": str(scratch / "summary"),
        }
        (scratch / "ci").mkdir()
        shutil.copy(JOBS / "judge.sh", scratch / "ci")
        run("git", "init", cwd=scratch)

        def record(number: int) -> None:
            shutil.copy(NIGHTS[number - 1], scratch / "cpu.pb.gz")
            (scratch / "bench.txt").write_text(f"BenchmarkParse-8 1000 {100_000 + number * 37 % 100} ns/op\n")

        def job(command: str, number: int, status: int, **changed: str) -> str:
            run(
                "git",
                "-c",
                "user.name=a",
                "-c",
                "user.email=a@example.com",
                "commit",
                "--allow-empty",
                "-m",
                number,
                cwd=scratch,
            )
            record(number)
            done = run("bash", "-eo", "pipefail", "-c", command, status=status, cwd=scratch, env=env | changed)
            return done.stdout + done.stderr

        # The fixtures have their own dates, so their age is left out of it.
        env["MAX_AGE"] = "100y"
        self.assertIn("there is no remote here", job(night, 1, 2))
        job("sh ci/judge.sh start cpu.pb.gz --results bench.txt", 1, 0)
        self.assertIn("too few runs", job(night, 2, 1))
        self.assertIn("too few runs", job(change, 3, 1))
        self.assertIn("has no benchmark", job(night, 3, 2, BENCHMARK="mistyped"))
        for number in range(3, 12):
            job("sh ci/judge.sh start cpu.pb.gz --results bench.txt", number, 0)
        job(change, 12, 0)
        job(night, 12, 0)
        self.assertIn("main.dedupeIDs", job(change, 13, 1))
        self.assertIn("main.dedupeIDs", job(night, 13, 1))
        self.assertIn("ongoing", job(night, 14, 0))
        run("profdb", "pull", env["REMOTE"], "--db", scratch / "all.db", env=env)
        self.assertEqual(len(report("runs", "--db", scratch / "all.db")), 2 * 14)
