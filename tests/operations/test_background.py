import sched
import threading

from reservo_site.common.registries import Job
from reservo_site.operations import background


def test_a_slow_job_holds_up_no_other_and_never_overlaps_itself(monkeypatch):
    seconds, runs, may_end = [0], [], threading.Event()

    def run(job):
        runs.append(job.name)
        if job.name == "slow":
            may_end.wait()

    def pass_time(more):
        for thread in threading.enumerate():
            if thread.name == "quick":
                thread.join()
        seconds[0] += more

    monkeypatch.setattr(background, "run_job", run)
    scheduler = sched.scheduler(lambda: seconds[0], pass_time)
    for name in ("slow", "quick"):
        background._when_due(scheduler, Job(name, print, every_seconds=2), None)
    for _ in range(3):
        pass_time(2)
        scheduler.run(blocking=False)
    pass_time(0)
    assert [thread.daemon for thread in threading.enumerate() if thread.name == "slow"] == [True]
    may_end.set()
    assert (runs.count("slow"), runs.count("quick")) == (1, 4)
