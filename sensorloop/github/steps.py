"""Keeps a small sample of runs' steps. Only REST says how long a job was queued, and it takes a request a run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain, takewhile, zip_longest

from sensorloop.activity.ci_details import SampledJob, SampledRun
from sensorloop.activity.ci_usage import WASTE_DAYS
from sensorloop.activity.days import DAY
from sensorloop.activity.runs import FAILED, PASSED, Run
from sensorloop.github.client import GitHub
from sensorloop.github.jobs import job_rows
from sensorloop.github.parsing import moment
from sensorloop.text import Json

_FEWEST, _MOST = 5, 20  # of a workflow's passing runs
_FRESH, _FRESH_FAILURE = 2 * DAY, 7 * DAY
_SHORTEST = timedelta(minutes=1)
_CLOCKS_DIFFER = timedelta(seconds=2)

Sample = dict[int, SampledRun]


def add_to_sample(github: GitHub, sample: Sample, runs: Sequence[Run], default_branch: str, requests: int) -> None:
    """What keeps failing comes first, with up to half of the requests. Workflows share the rest in turn."""
    oldest, last_request = github.now - WASTE_DAYS * DAY, github.requests + requests
    for number in [number for number, run in sample.items() if run.created_at < oldest]:
        del sample[number]
    recent = sorted((run for run in runs if run.created_at >= oldest), key=lambda run: run.created_at, reverse=True)
    failed = [*_failing_on_trunk(recent, sample, default_branch), *_failing_most(recent, sample)]
    half = (requests + 1) // 2
    for run in chain(failed[:half], _passing(recent, sample), failed[half:]):
        pages = 1 + len(run.jobs or ()) // 100
        if github.requests >= last_request:
            return
        if run.id not in sample and github.requests + pages <= last_request:
            sample[run.id] = _sampled(run, job_rows(github, run))


def _failing_on_trunk(runs: Sequence[Run], sample: Sample, default_branch: str) -> Iterator[Run]:
    lines = defaultdict(list)
    for run in runs:
        if run.trunk_event(default_branch) and run.passed(run.attempts) is not None:
            lines[run.path, run.event].append(run)
    for line in lines.values():
        streak = list(takewhile(lambda run: run.conclusion in FAILED, line))
        is_fresh = any(run.id in sample and streak[0].created_at - run.created_at < _FRESH_FAILURE for run in streak)
        # A busy repository may hold only a weekly schedule's latest run.
        if len(streak) >= min(2, len(line)) and streak[0].jobs and not is_fresh:
            yield streak[0]


def _failing_most(runs: Sequence[Run], sample: Sample) -> Iterator[Run]:
    """Where anything near half of all first attempts fail, a run of the job that fails most."""
    judged = [run for run in runs if run.event != "schedule" and run.passed(1) is not None]
    failed = [run for run in judged if not run.passed(1)]
    if len(failed) < max(2 * _FEWEST, len(judged) / 3):
        return
    ((path, _),) = Counter(run.path for run in failed).most_common(1)
    failures = [(run, run.failed_jobs(1)) for run in failed if run.path == path]
    for job, _ in Counter(name for _, names in failures for name in names).most_common(1):
        of_job = [run for run, names in failures if job in names]
        if not any(run.id in sample and of_job[0].created_at - run.created_at < _FRESH_FAILURE for run in of_job):
            yield from of_job[:3]


def _passing(runs: Sequence[Run], sample: Sample) -> Iterator[Run]:
    """The workflows with the smallest sample first, and of those the slowest."""
    lines, held = defaultdict(list), defaultdict(list)
    for run in runs:
        if run.event == "pull_request" and run.conclusion == PASSED and run.attempts == 1 and run.jobs:
            lines[run.path].append(run)
    for each in sample.values():
        if each.passed:
            held[each.workflow].append(each.created_at)
    lengths = {path: max(run.updated_at - run.created_at for run in line[:_FEWEST]) for path, line in lines.items()}
    paths = [path for path, line in lines.items() if len(line) >= _FEWEST and lengths[path] >= _SHORTEST]
    paths.sort(key=lambda path: (len(held[path]), -lengths[path]))
    turns = zip_longest(*(_to_add(lines[path], held[path]) for path in paths))
    return filter(None, chain.from_iterable(turns))


def _to_add(line: Sequence[Run], held: Sequence[datetime]) -> list[Run]:
    """A new sample is spread over the weeks, however soon it is cut short. Later it only gains the newest run."""
    if len(held) >= _FEWEST:
        return [line[0]] if line[0].created_at - max(held) >= _FRESH else []
    golden = (5**0.5 - 1) / 2
    places = range(len(line)) if len(line) <= _MOST else (int(n * golden % 1 * len(line)) for n in range(_MOST))
    return [run for place in places if (run := line[place]).created_at not in held][: _MOST - len(held)]


def _sampled(run: Run, rows: Sequence[Json]) -> SampledRun:
    ran = [row for row in rows if row["started_at"] and row["completed_at"] and row["conclusion"] != "skipped"]
    if run.conclusion == PASSED and run.attempts == 1:
        jobs = (SampledJob(row["name"], _seconds(row), tuple(_steps(row))) for row in ran)
        return SampledRun(run.path, run.created_at, True, tuple(jobs), _queued_seconds(ran))
    jobs = (SampledJob(row["name"], _seconds(row), (), _failed_step(row)) for row in ran if row["conclusion"] in FAILED)
    return SampledRun(run.path, run.created_at, False, tuple(jobs))


def _steps(job: Json) -> Iterator[tuple[str, int]]:
    for step in job.get("steps") or ():
        if step.get("started_at") and step.get("completed_at") and step["conclusion"] != "skipped":
            yield step["name"], _seconds(step)


def _failed_step(job: Json) -> str:
    """The step at which a job timed out is cancelled."""
    return next((step["name"] for step in job.get("steps") or () if step["conclusion"] in (*FAILED, "cancelled")), "")


def _queued_seconds(jobs: Sequence[Json]) -> int:
    """Along the chain that ends the run: a job is created when the last job that it needs has ended."""
    queued, needed_by = 0, None
    for job in sorted(jobs, key=lambda job: job["completed_at"], reverse=True):
        if needed_by and moment(job["completed_at"]) > needed_by:
            continue
        ready = job.get("created_at") or job["started_at"]
        if _seconds(job) < _SHORTEST.seconds:  # it may only gather results, and then it waited for the others
            ends = (each["completed_at"] for each in jobs if each is not job)
            ready = max([ready, *(end for end in ends if end <= job["started_at"])])
        queued += max(0, int((moment(job["started_at"]) - moment(ready)).total_seconds()))
        needed_by = moment(ready) + _CLOCKS_DIFFER
    return queued


def _seconds(row: Json) -> int:
    return max(0, int((moment(row["completed_at"]) - moment(row["started_at"])).total_seconds()))
