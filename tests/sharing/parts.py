"""Runs profdb, rclone's S3 server, DuckDB and Spark, for the tests and the measurements. All stay on loopback."""

import json
import os
import re
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
NIGHTS = sorted(ROOT.glob("fixtures/nightly/night-*.pb.gz"))
Row = dict[str, Any]
Environment = dict[str, str]

signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that what was started is stopped


def words(*arguments: object) -> list[str]:
    return [str(argument) for argument in arguments]


def run(*arguments: object, status: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(words(*arguments), capture_output=True, encoding="utf-8", errors="replace", **options)
    if done.returncode != status:
        raise AssertionError(
            f"{words(*arguments)[:8]} exited with {done.returncode}: {done.stderr[-3000:]}{done.stdout[-500:]}"
        )
    return done


def report(*arguments: object) -> list[Row]:
    rows: list[Row] = json.loads(run("profdb", *arguments, "--format", "json").stdout)["rows"]
    return rows


@contextmanager
def started(*arguments: object, **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """A program in a process group of its own, which is killed at the end with all that it has started."""
    with subprocess.Popen(words(*arguments), start_new_session=True, stdin=subprocess.DEVNULL, **options) as program:
        try:
            yield program
        finally:
            kill(program)


def kill(program: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(program.pid, signal.SIGKILL)
    program.wait()


@contextmanager
def s3_server(directory: Path) -> Iterator[Environment]:
    """Serves DIRECTORY/objects, and gives an environment in which rclone knows that as `history:` and nothing else."""
    (directory / "objects").mkdir()
    (directory / "rclone.conf").touch()
    foreign = re.compile(r"RCLONE_|AWS_|PROFDB|.*_proxy$", re.IGNORECASE)
    env = {name: value for name, value in os.environ.items() if not foreign.match(name)}
    env |= {"RCLONE_CONFIG": str(directory / "rclone.conf"), "TMPDIR": str(directory), "XDG_CACHE_HOME": str(directory)}
    log = directory / "server.log"
    serve = [
        "rclone",
        "serve",
        "s3",
        directory / "objects",
        "--addr",
        "127.0.0.1:0",
        "--auth-key",
        "made-up-id,made-up-key",
    ]
    with log.open("w") as messages, ExitStack() as stack:
        # It stays in our process group, so that whatever interrupts us stops it too.
        server = stack.enter_context(subprocess.Popen(words(*serve), env=env, stderr=messages))
        stack.callback(server.kill)
        while not (address := re.search(r"http://127\.0\.0\.1:\d+/", log.read_text())):
            if server.poll() is not None:
                raise AssertionError(log.read_text())
            time.sleep(0.05)
        settings = {
            "TYPE": "s3",
            "PROVIDER": "Rclone",
            "ENDPOINT": address[0],
            "ENV_AUTH": "false",
            "ACCESS_KEY_ID": "made-up-id",
            "SECRET_ACCESS_KEY": "made-up-key",
        }
        yield env | {f"RCLONE_CONFIG_HISTORY_{name}": value for name, value in settings.items()}


@dataclass
class Answers:
    rows: dict[str, list[Row]] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)
    executors: set[str] = field(default_factory=set)  # of Spark, those that ran a task


def shipped(*names: str) -> list[Path]:
    return [ROOT / "docs/lake" / f"{name}.sql" for name in names]


def collect(printed: str, questions: dict[str, str], times: list[str]) -> Answers:
    answers = Answers(
        {name: [] for name in questions}, dict(zip(questions, map(float, times[-len(questions) :]), strict=True))
    )
    for line in printed.split("\n"):
        name, _, row = line.partition("\t")
        if name in questions:
            answers.rows[name].append(json.loads(row))
    return answers


def ask_duckdb(lake: Path, sets: str, questions: dict[str, str]) -> Answers:
    """`sets` defines base_runs and new_runs."""
    script = f"SET autoinstall_known_extensions = false;\nSET VARIABLE lake = '{lake}';\n"
    script += (
        "".join(path.read_text() for path in shipped("duckdb", "questions")) + sets + shipped("diff")[0].read_text()
    )
    script += "\n.timer on\n" + "".join(
        f"SELECT '{name}', to_json(t) FROM ({sql}) t;\n" for name, sql in questions.items()
    )
    printed = run("duckdb", "-no-init", "-bail", "-list", "-noheader", "-separator", "\t", input=script).stdout
    return collect(printed, questions, re.findall(r"^Run Time \(s\): real ([\d.]+)", printed, re.MULTILINE))


def ask_spark(lake: Path, sets: str, questions: dict[str, str], scratch: Path, executors: int = 2) -> Answers:
    """Starts a master and that many workers, each with an executor process of one core."""
    prefix = Path(os.environ["SPARK_PREFIX"])
    home = next(prefix.glob("lib/python3*/site-packages/pyspark"))
    (scratch / "events").mkdir(parents=True)
    script = scratch / "script.sql"
    asked = (
        f"SELECT '{name}', to_json(struct(*), map('ignoreNullFields', 'false')) FROM ({sql});\n"
        for name, sql in questions.items()
    )
    script.write_text(sets + shipped("diff")[0].read_text() + "".join(asked))
    env = os.environ | {
        "SPARK_HOME": str(home),
        "JAVA_HOME": str(prefix / "lib/jvm"),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(scratch),
        "LC_ALL": "C.UTF-8",
    }
    settings = {
        "driver.host": "127.0.0.1",
        "ui.enabled": "false",
        "executor.memory": "2g",
        "sql.catalogImplementation": "in-memory",
        "sql.shuffle.partitions": "4",
        "scheduler.minRegisteredResourcesRatio": "1",
        "eventLog.enabled": "true",
        "eventLog.dir": str(scratch / "events"),
        "eventLog.compress": "false",
    }
    command = [
        home / "bin/spark-sql",
        "--master",
        f"local-cluster[{executors},1,2048]",
        "-d",
        f"lake={lake}",
        "-f",
        script,
    ]
    command += [word for name, value in settings.items() for word in ("--conf", f"spark.{name}={value}")]
    command += [word for path in shipped("spark", "questions") for word in ("-i", path)]
    out, err = scratch / "out", scratch / "err"
    with (
        out.open("w") as rows,
        err.open("w") as messages,
        started(*command, env=env, cwd=scratch, stdout=rows, stderr=messages) as spark,
    ):
        if spark.wait():
            raise AssertionError(
                "\n".join(line for line in err.read_text().split("\n") if not line.startswith("\tat "))[-4000:]
            )
    answers = collect(
        out.read_text(), questions, re.findall(r"^Time taken: ([\d.]+) seconds", err.read_text(), re.MULTILINE)
    )
    for log in (scratch / "events").rglob("events_*"):
        answers.executors |= set(re.findall(r'"Event":"SparkListenerTaskEnd".*?"Executor ID":"(\w+)"', log.read_text()))
    return answers
