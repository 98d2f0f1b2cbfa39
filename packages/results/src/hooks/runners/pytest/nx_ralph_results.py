"""Records each test's result, in the lines that record.cjs writes.

pytest finds this through the entry point beside it. PYTEST_PLUGINS would stop a pytest whose PYTHONPATH was replaced.
https://docs.pytest.org/en/stable/how-to/writing_plugins.html#making-your-plugin-installable-by-others

PYTEST_DONT_REWRITE
"""

import json
import os
import sys
import time

import pytest

HERE = os.path.dirname(os.path.abspath(__file__))
HOOKS = os.path.dirname(os.path.dirname(HERE))
FOLDER = os.path.dirname(os.path.dirname(HOOKS))
PRELOAD = "--require " + json.dumps(os.path.join(HOOKS, "preload.cjs"), ensure_ascii=False)

running = None


def hide_from_coverage(path):
    """coverage.py would list this file, and a later report would fail for want of it. Returns a name that it ignores.

    See should_trace in https://github.com/coveragepy/coveragepy/blob/7.6.0/coverage/inorout.py
    """
    try:
        # Under `coverage run` it has begun to measure this file already.
        collector = sys.modules["coverage"].Coverage.current()._collector
        collector.should_trace_cache[path].trace = False
        del collector.data[os.path.realpath(path)]
    except Exception:
        pass
    return os.path.join("<nx-ralph>", os.path.basename(path))


__file__ = hide_from_coverage(__file__)


def take_out_variables():
    """What a test starts must load no hook."""
    for name, value, separator in [
        ("NODE_OPTIONS", PRELOAD, " "),
        ("PYTHONPATH", HERE, os.pathsep),
        ("PW_TEST_REPORTER", os.path.join(HOOKS, "runners", "playwright.cjs"), ""),
    ]:
        own = os.environ.get(name, "")
        if value in own:
            os.environ[name] = own.replace(separator + value, "").replace(value + separator, "").replace(value, "")
            if not os.environ[name]:
                del os.environ[name]


def task():
    if "RALPH_RESULTS_TASK" in os.environ or "NX_TASK_TARGET_PROJECT" not in os.environ:
        return os.environ.get("RALPH_RESULTS_TASK")
    return json.dumps([os.environ["NX_TASK_TARGET_PROJECT"], os.environ.get("NX_TASK_TARGET_TARGET")])


def message_of(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    text = crash.message if crash else str(report.longrepr)
    # A file that cannot load has its cause at the end, in the lines that start with E.
    causes = [line[1:].strip() for line in text.splitlines() if line.startswith("E ")]
    return ("\n".join(causes) or text)[:8000]


class Recorder:
    def __init__(self, config):
        self.root = str(config.rootpath)
        self.record = os.path.join(FOLDER, "records", "%d-%d" % (time.time() * 1000, os.getpid()))
        self.paths = {}
        self.tests = {}
        self.write({"task": task()})

    def write(self, line):
        try:
            with open(self.record, "a", encoding="utf-8") as record:
                record.write(json.dumps(line) + "\n")
        except OSError:
            pass

    def entry(self, nodeid, status, message=None):
        start, bracket, parameters = nodeid.partition("::")[2].partition("[")
        titles = start.split("::") if start else []
        if titles:
            titles[-1] += bracket + parameters
        file = self.paths.get(nodeid) or os.path.join(self.root, nodeid.partition("::")[0])
        return {"file": file, "titles": titles, "status": status, "message": message}

    def pytest_itemcollected(self, item):
        # The id of a test outside the root folder does not lead to its file.
        self.paths[item.nodeid] = str(item.path)

    def pytest_collectreport(self, report):
        if report.failed:
            self.write(self.entry(report.nodeid.partition("::")[0], "failed", message_of(report)))

    def pytest_deselected(self, items):
        for item in items:
            self.write(self.entry(item.nodeid, "skipped"))

    def pytest_runtest_logreport(self, report):
        test = self.tests.setdefault(report.nodeid, {"status": "skipped", "message": None, "retried": False})
        is_subtest = hasattr(report, "context")
        # https://github.com/pytest-dev/pytest-rerunfailures
        if report.outcome == "rerun":
            test.update(status="skipped", message=None, retried=True)
        elif report.failed:
            test.update(status="failed", message=test["message"] or message_of(report))
        elif report.when == "call" and report.passed and not is_subtest and test["status"] != "failed":
            test["status"] = "flaky" if test["retried"] else "passed"

    def pytest_sessionfinish(self):
        for nodeid, test in self.tests.items():
            self.write(self.entry(nodeid, test["status"], test["message"]))


class Narrowing:
    def __init__(self, files):
        self.files = set(files)

    def is_wanted(self, path):
        return os.path.realpath(str(path)) in self.files

    def pytest_ignore_collect(self, collection_path):
        if collection_path.is_file() and collection_path.name != "__init__.py" and not self.is_wanted(collection_path):
            return True
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items):
        # pytest ignores no file that the command line names.
        items[:] = [item for item in items if self.is_wanted(item.path)]

    def pytest_sessionfinish(self, session, exitstatus):
        if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK


def pytest_configure(config):
    global running
    manager = config.pluginmanager
    # The header of pytest's output lists these.
    listed = getattr(manager, "_plugin_distinfo", [])
    listed[:] = [pair for pair in listed if pair[0] is not sys.modules.get(__name__)]
    # Within a run, a test has started this one.
    if running is not None or getattr(pytest, "version_tuple", (0,)) < (7,):
        return
    running = config
    take_out_variables()
    only = os.path.join(FOLDER, "only.json")
    if os.path.exists(only):
        with open(only, encoding="utf-8") as files:
            manager.register(Narrowing(json.load(files)))
    # xdist's workers send their reports to the first process.
    if not hasattr(config, "workerinput") and not config.getoption("collectonly"):
        manager.register(Recorder(config))


def pytest_unconfigure(config):
    global running
    if running is config:
        running = None
