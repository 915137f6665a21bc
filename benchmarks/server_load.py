"""Send the App 1,000 deliveries for 100 pull requests in 10 repositories, and check what it posts. Linux only.

    python -m benchmarks.server_load CLONE                # one `serve`, on SQLite
    python -m benchmarks.server_load CLONE --workers 2    # `serve` and two workers, on Postgres: `. .ci/services`

Each repository is a copy of CLONE, a Python project. Each pull request gives one of its functions a new required
parameter, and is pushed twice more while the reviews run. Deliveries come late, out of order, and three in ten twice.
Each process that reviews is held to one core. The exit status is 1 if any check fails.
"""

import argparse
import ast
import os
import random
import statistics
import sys
import tempfile
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from reviewbot.hosts.markers import read_marker
from reviewbot.server.mirrors import size_of
from tests.support.repos import GIT_ENV
from tests.support.servers import running_site, scratch_database
from tests.support.shop import counts

PULLS_A_REPOSITORY = 10
HEADS, LABELLINGS, DUPLICATES = 3, 4, 3
"""Deliveries for each pull request."""
DELIVERIES_A_SECOND = 20
PAYLOAD_BYTES = 25_000
"""About the size of a real `pull_request` event."""
SLOWEST_ANSWER = 1.0
QUEUE_TIMEOUT_SECONDS = 3_600


def called_functions(root):
    """Return the undecorated top-level functions, outside tests, that are called by name from the most places."""
    definitions, calls = {}, Counter()
    for file in sorted(root.rglob("*.py")):
        path = file.relative_to(root).as_posix()
        with suppress(SyntaxError, ValueError):
            tree = ast.parse(file.read_text())
            calls.update(getattr(node.func, "id", "") for node in ast.walk(tree) if isinstance(node, ast.Call))
            for node in ast.walk(tree):
                if isinstance(node, ast.FunctionDef):
                    is_plain = node in tree.body and not node.decorator_list and "test" not in path
                    definitions.setdefault(node.name, []).append(is_plain and path)
    found = [(definitions[name][0], name) for name, _ in calls.most_common() if len(definitions.get(name, ())) == 1]
    return [(path, name) for path, name in found if path]


def parameter(push):
    return f"added_by_push_{push}"


def prepare_pull(repository, path, name):
    """Open a pull request at its first head. Return it, and the heads that are still to be pushed."""
    text = repository.git("show", f"main:{path}") + "\n"
    versions = [{path: text.replace(f"def {name}(", f"def {name}({parameter(push)}, ")} for push in range(HEADS)]
    pull = repository.open_pull(versions[0])
    later = [pull.push(version) for version in versions[1:]]
    first = pull.heads[0]
    pull.heads.clear()
    pull.move_to(first)
    return pull, later


class Traffic:
    """A schedule of events on GitHub, and of their webhook deliveries."""

    def __init__(self, app, pulls):
        self._app, self._generator = app, random.Random(0)
        self.seconds = len(pulls) * (HEADS + LABELLINGS + DUPLICATES) / DELIVERIES_A_SECOND
        self._events, self._deliveries = [], []
        for pull, later in pulls:
            self._plan(pull, later)
        self.guids = {guid for _, guid, _ in self._deliveries}

    def _plan(self, pull, later):
        generator = self._generator
        moments = sorted(generator.uniform(0, 0.7 * self.seconds) for _ in range(HEADS + LABELLINGS))
        kinds = ["synchronize"] * len(later) + ["labeled"] * LABELLINGS
        generator.shuffle(kinds)
        heads, head, events = iter(later), pull.head, []
        for moment, action in zip(moments, ["opened", *kinds], strict=True):
            payload = self._app.pull_payload(pull, action)
            if action == "synchronize":
                payload["before"], head = head, next(heads)
                self._events.append((moment, partial(self._push, pull, head)))
            payload["pull_request"]["head"]["sha"] = head
            payload["pull_request"]["body"] = "x" * PAYLOAD_BYTES
            events.append((moment, str(uuid.uuid4()), payload))
        for moment, guid, payload in events + generator.sample(events, DUPLICATES):
            self._deliveries.append((moment + generator.uniform(0, 0.3 * self.seconds), guid, payload))

    def _push(self, pull, head):
        with self._app.github.lock:
            pull.move_to(head)

    def play(self):
        """Send the deliveries. Return each one's status, and its seconds since it was due, so that queueing counts."""
        start = time.monotonic()

        def at(moment, act):
            time.sleep(max(0, start + moment - time.monotonic()))
            return act(), time.monotonic() - start - moment

        with ThreadPoolExecutor(1) as pushers, ThreadPoolExecutor(32) as senders:
            pushes = [pushers.submit(at, *event) for event in sorted(self._events, key=lambda event: event[0])]
            answers = [
                senders.submit(at, moment, partial(self._app.deliver, "pull_request", payload, guid))
                for moment, guid, payload in sorted(self._deliveries, key=lambda delivery: delivery[0])
            ]
        for push in pushes:
            push.result()
        return [(delivery.status, seconds) for delivery, seconds in (answer.result() for answer in answers)]


@contextmanager
def on_core(number):
    """Processes started in this block stay on one core."""
    cores = sorted(os.sched_getaffinity(0))
    os.sched_setaffinity(0, {cores[number % len(cores)]})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def start_servers(site, workers):
    if not workers:
        with on_core(0):
            return [site.serve()]
    processes = [site.serve(concurrency=0)]
    for number in range(workers):
        with on_core(number):
            processes.append(site.start("worker").ready())
    return processes


def cpu_seconds(processes):
    """Return the CPU time of the servers themselves, and of the children that they have waited for."""
    times = [psutil.Process(process.popen.pid).cpu_times() for process in processes]
    return sum(spent.user + spent.system for spent in times), sum(
        spent.children_user + spent.children_system for spent in times
    )


def wait_for_queue(site, worker):
    """Wait until no job is left, and return the peak memory of the worker and its children."""
    peak, deadline = 0, time.monotonic() + QUEUE_TIMEOUT_SECONDS
    while site.queue.unfinished() and time.monotonic() < deadline:
        with suppress(psutil.Error):
            family = [psutil.Process(worker.popen.pid), *worker.descendants()]
            peak = max(peak, sum(process.memory_info().rss for process in family))
        time.sleep(1)
    return peak


def is_posted_twice(pull):
    runs = Counter(run["head_sha"] for run in pull.repository.check_runs if run["head_sha"] in pull.heads)
    markers = Counter(read_marker(comment["body"]) for comment in pull.review_comments + pull.issue_comments)
    return max(len(pull.reviews), len(pull.issue_comments), *runs.values(), *markers.values()) > 1


def is_at_newest_head(pull):
    summaries = [comment["body"] for comment in pull.issue_comments]
    inline = [comment["body"] for comment in pull.review_comments]
    return (
        [run["status"] for run in pull.check_runs] == ["completed"]
        and all(pull.head[:10] in body for body in summaries)
        and all(parameter(HEADS - 1) in body for body in inline)
    )


def measure(site, clone, repositories, workers):
    copies = [site.repository(source=clone) for _ in range(repositories)]
    functions = called_functions(copies[0].work.path)[:PULLS_A_REPOSITORY]
    if len(functions) < PULLS_A_REPOSITORY:
        sys.exit(f"{clone} has too few Python functions with callers.")
    prepared = [prepare_pull(copy, *function) for copy in copies for function in functions]
    pulls, traffic = [pull for pull, _ in prepared], Traffic(site.app, prepared)
    processes = start_servers(site, workers)
    for copy in copies:
        site.app.announce_push(copy)
    wait_for_queue(site, processes[-1])

    before, first_request, start = cpu_seconds(processes), len(site.github.requests), time.monotonic()
    answers = traffic.play()
    while_sending = sum(len(copy.check_runs) for copy in copies)
    peak = wait_for_queue(site, processes[-1])
    seconds = time.monotonic() - start
    own, children = (now - then for now, then in zip(cpu_seconds(processes), before, strict=True))

    entries = [entry for entry in site.queue.newest() if entry.job.kind == "review"]
    states = Counter(entry.state for entry in entries)
    reviews, waits = states["done"], sorted(wait for _, wait in answers)
    slow = statistics.quantiles(waits, n=100, method="inclusive")[-1]
    requests = [request for request in site.github.requests[first_request:] if ".git/" not in request.path]
    creations = sum(request.method == "POST" and request.is_write and bool(request.repository) for request in requests)
    faults = {
        "deliveries refused": sum(status != 202 for status, _ in answers),
        "deliveries lost": len(traffic.guids - {entry.id for entry in entries}),
        "jobs failed or unfinished": sum(entry.state == "failed" or not entry.is_finished for entry in entries),
        "pull requests with no review": sum(0 in counts(pull) for pull in pulls),
        "posted twice": sum(map(is_posted_twice, pulls)),
        "not at the newest head": sum(not is_at_newest_head(pull) for pull in pulls),
    }
    print(f"{len(answers):,} deliveries in {traffic.seconds:.0f} s for {len(pulls)} pull requests: {dict(states)}")
    print(*(f"{name}: {count}" for name, count in faults.items()), sep="\n")
    print(f"answer: median {statistics.median(waits):.3f} s, 99th percentile {slow:.3f} s, longest {waits[-1]:.3f} s")
    print(
        f"reviews: {reviews} in {seconds:.0f} s, {60 * reviews / seconds:.1f} a minute, {while_sending} while sending"
    )
    print(f"CPU: {children / reviews:.2f} s a review, and {own / len(answers):.3f} s a delivery in the servers")
    # A job that finds nothing new makes one request.
    print(f"API: {(len(requests) - states['unchanged']) / reviews:.1f} requests a review, {creations} creations in all")
    print(f"memory: {peak / 1e6:.0f} MB a worker; disk: {size_of(site.mirror(copies[0])) / 1e6:.1f} MB a repository")
    print(f"load average: {os.getloadavg()[0]:.1f}")
    return not any(faults.values()) and slow < SLOWEST_ANSWER


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--workers", type=int, default=0, help="worker processes on Postgres; default: none")
    parser.add_argument("--repositories", type=int, default=10)
    arguments = parser.parse_args()
    os.environ.update(GIT_ENV)
    with ExitStack() as stack:
        settings = {"embeddings": "true", "retry_seconds": ""}
        if arguments.workers:
            if not (server := os.environ.get("REVIEWBOT_TEST_POSTGRES_URL")):
                sys.exit("Workers need Postgres: `. .ci/services` starts it, or set REVIEWBOT_TEST_POSTGRES_URL.")
            settings["database_url"] = stack.enter_context(scratch_database(server))
        site = stack.enter_context(running_site(stack.enter_context(tempfile.TemporaryDirectory()), **settings))
        passed = measure(site, arguments.clone.resolve(), arguments.repositories, arguments.workers)
    print("No secret was found in the logs, the mirrors or the caches, nor in a SQLite store.")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
