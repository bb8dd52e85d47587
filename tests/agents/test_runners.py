import threading

import pytest

from agents.interface import Fault, ModelError, Reply
from agents.messages import Text, Thinking, ToolUse
from agents.records import Gap, HandoffPackage, byte_size
from agents.scripted import ScriptedModel, call
from tests.agents.library import Desk, hand_off, route, split


def outline(report):
    return [(run.agent, run.task, run.text, run.results) for run in report.runs]


def three_parts():
    return {
        "supervisor": split(("shelves", "B"), ("fines", "C"), ("shelves", "A")),
        "A": [call("find_book", title="Emma"), "Shelf four."],
        "B": [[call("find_book", title="Ulysses"), call("find_book", title="It")], "Seven and two."],
        "C": [call("get_fine", title="Emma"), "A small one."],
    }


def test_both_fanout_runners_give_the_same_result_in_a_fixed_order():
    sequential, concurrent = (Desk(three_parts(), is_remote=is_remote).ask() for is_remote in (False, True))
    assert outline(sequential) == outline(concurrent)
    assert outline(concurrent) == [
        ("fines", "C", "A small one.", [{"fine_cents": 150}]),
        ("shelves", "A", "Shelf four.", [{"shelf": 4}]),
        ("shelves", "B", "Seven and two.", [{"shelf": 7}, {"shelf": 2}]),
    ]
    assert (concurrent.pattern, concurrent.model_calls, concurrent.handoff_bytes) == ("fanout", 7, 0)


def test_concurrent_branches_really_overlap():
    meeting = threading.Barrier(2, timeout=10)
    met = [lambda request: f"Arrived {meeting.wait()}."]
    report = Desk({"supervisor": split(("shelves", "A"), ("fines", "B")), "A": met, "B": met}).ask()
    assert {run.text for run in report.runs} == {"Arrived 0.", "Arrived 1."}


def test_one_agent_gets_two_sub_tasks_and_neither_sees_the_other():
    desk = Desk(
        {
            "supervisor": split(("events", "Poetry?"), ("events", "Chess?")),
            "Poetry?": ["Monday."],
            "Chess?": ["Friday."],
        }
    )
    assert [run.text for run in desk.ask().runs] == ["Friday.", "Monday."]
    seen = [repr(request.messages) for request in desk.model.requests[1:]]
    assert sorted(("Poetry" in text, "Chess" in text) for text in seen) == [(False, True), (True, False)]


def test_the_receiver_of_a_handoff_gets_the_package_and_nothing_else():
    thought = Thinking({"type": "thinking", "thinking": "sender's musing"})
    desk = Desk(
        {
            "supervisor": route("shelves", "sender's task"),
            "shelves": [
                [thought, call("find_book", title="sender's book")],
                hand_off("fines", "The fine?", fine_cents=150),
            ],
            "fines": ["Small."],
        }
    )
    report = desk.ask("reader's message", conversation="earlier talk")
    package = HandoffPackage("shelves", "fines", "Not mine.", "The fine?", {"fine_cents": 150})
    assert [run.handoff for run in report.runs] == [package, None]
    assert (report.pattern, report.model_calls, report.handoff_bytes) == ("handoff", 4, byte_size(package.as_json()))
    assert '"fine_cents":150' in desk.seen_by("fines")
    assert "earlier talk" in desk.seen_by("supervisor")
    for private in ("sender's", "reader's", "earlier talk", '"shelf'):
        assert private not in desk.seen_by("fines")


def test_a_pipeline_step_sees_the_results_before_it_and_a_branch_can_hand_off():
    desk = Desk(
        {
            "supervisor": [[*split(("shelves", "First"), ("events", "Then"), tool="chain_subtasks")]],
            "First": [call("find_book", title="Emma"), "Found."],
            "Then": [hand_off("fines")],
            "fines": ["Done."],
        }
    )
    report = desk.ask()
    assert ([run.agent for run in report.runs], report.pattern) == (["shelves", "events", "fines"], "mixed")
    assert '"earlier_results":[{"shelf":4}]' in desk.seen_by("events")


def test_a_pipeline_stops_at_a_failed_step_and_names_what_is_left():
    scripts = {
        "supervisor": split(("shelves", "First"), ("fines", "Then"), tool="chain_subtasks"),
        "First": [ModelError(Fault.UNAVAILABLE)],
    }
    assert Desk(scripts).ask().gaps == [Gap("First", "failed"), Gap("Then", "failed")]


def test_every_block_is_read_and_thinking_returns_unchanged_to_its_own_agent():
    thought = Thinking({"type": "thinking", "thinking": "hmm", "signature": "abc"})
    desk = Desk(
        {
            "supervisor": route("shelves"),
            "shelves": [
                [thought, Text("Let me look."), call("find_book", title="Emma")],
                [Text("Shelf four."), Text("Enjoy.")],
            ],
        }
    )
    (run,) = desk.ask().runs
    assert (run.text, desk.calls_made) == ("Shelf four.\n\nEnjoy.", ["Emma"])
    assert desk.model.requests[-1].messages[1].blocks[0] is thought


@pytest.mark.parametrize("order", [1, -1])
def test_a_tool_call_beside_a_handoff_runs_once_and_every_id_is_answered(order):
    calls = [call("find_book", title="Emma"), hand_off("fines")][::order]
    desk = Desk({"supervisor": route("shelves"), "shelves": [calls], "fines": ["Small."]})
    sender, receiver = desk.ask().runs
    assert (desk.calls_made, receiver.agent) == (["Emma"], "fines")
    assert {"shelf": 4} in sender.results
    assert [result.tool_use_id for result in sender.history[-1].results] == [one.id for one in calls]


def test_of_two_handoffs_one_is_taken_and_the_other_is_named():
    scripts = {
        "supervisor": route("shelves"),
        "shelves": [[hand_off("fines"), hand_off("events", "Chess?")]],
        "fines": ["Small."],
    }
    report = Desk(scripts).ask()
    assert ([run.agent for run in report.runs], report.gaps) == (
        ["shelves", "fines"],
        [Gap("Chess?", "second_handoff")],
    )


@pytest.mark.parametrize(
    ("receivers", "cause"),
    [
        (["shelves"], "handoff_loop"),
        (["fines", "shelves"], "handoff_loop"),
        (["janitor"], "unknown_agent"),
        (["fines", "events", "archive"], "long_chain"),
    ],
)
def test_a_bad_handoff_stops_at_once_with_what_is_known(receivers, cause):
    senders = ["shelves", *receivers[:-1]]
    scripts = {sender: [hand_off(receiver)] for sender, receiver in zip(senders, receivers, strict=True)}
    scripts["shelves"].insert(0, call("find_book", title="Emma"))
    report = Desk({"supervisor": route("shelves"), **scripts}).ask()
    assert ([run.agent for run in report.runs], report.gaps) == (senders, [Gap("Take over.", cause)])
    assert report.runs[0].results[0] == {"shelf": 4}


def test_nothing_runs_for_an_invented_agent():
    report = Desk({"supervisor": split(("janitor", "Mop."), ("events", "Chess?")), "events": ["Friday."]}).ask()
    assert ([run.agent for run in report.runs], report.gaps) == (["events"], [Gap("Mop.", "unknown_agent")])


def test_a_split_into_nothing_is_an_error_that_can_be_retried():
    report = Desk({"supervisor": [*split(), *route("events")], "events": ["Friday."]}).ask()
    assert report.supervisor.history[2].results[0].is_error
    assert report.pattern == "route"


def test_a_split_into_fifty_parts_is_capped_and_the_rest_named():
    report = Desk({"supervisor": split(*(("events", f"Part {n}") for n in range(50))), "events": ["Yes."] * 8}).ask()
    assert len(report.runs) == 8
    assert report.gaps == [Gap(f"Part {n}", "too_many_parts") for n in range(8, 50)]


@pytest.mark.parametrize(
    "mistake",
    [
        call("burn_book"),
        call("get_fine", title="Emma"),
        call("find_book"),
        call("find_book", title=3),
        ToolUse("x", "find_book", "{oops"),
    ],
)
def test_a_bad_call_gets_an_error_result_and_can_be_retried(mistake):
    desk = Desk({"supervisor": route("shelves"), "shelves": [mistake, call("find_book", title="Emma"), "Four."]})
    (run,) = desk.ask().runs
    assert [result.is_error for message in run.history for result in message.results] == [True, False]
    assert (run.text, desk.calls_made) == ("Four.", ["Emma"])


def test_two_hundred_calls_in_one_reply_are_refused_before_any_starts():
    desk = Desk(
        {"supervisor": route("shelves"), "shelves": [[call("find_book", title="It") for _ in range(200)], "Sorry."]}
    )
    (run,) = desk.ask().runs
    assert desk.calls_made == []
    assert [result.is_error for result in run.history[2].results] == [True] * 200


def test_a_model_that_never_stops_is_stopped_after_ten_replies():
    desk = Desk({"supervisor": route("shelves"), "shelves": [call("find_book", title="It") for _ in range(99)]})
    (run,) = desk.ask(leaves_steps=True).runs
    assert (run.fault, len(desk.calls_made)) == (Fault.OVER_BUDGET, 10)


def test_one_budget_covers_all_branches():
    forever = [call("find_book", title="It") for _ in range(99)]
    desk = Desk({"supervisor": split(*(("shelves", task) for task in "ABCDEF")), "shelves": forever}, model_calls=12)
    assert desk.ask(leaves_steps=True).model_calls == len(desk.model.requests) == 12


@pytest.mark.parametrize("fragment", [Text("The fine is"), call("find_book", title="Em")])
@pytest.mark.parametrize(
    ("reason", "fault"), [("max_tokens", Fault.CUT_OFF), ("refusal", Fault.REFUSED), ("new_reason", Fault.NONSENSE)]
)
def test_an_unfinished_reply_is_neither_shown_nor_run(fragment, reason, fault):
    desk = Desk({"supervisor": route("shelves"), "shelves": [Reply((fragment,), reason)]})
    (run,) = desk.ask().runs
    assert (run.fault, run.text, desk.calls_made, len(run.history)) == (fault, "", [], 1)


def test_a_branch_that_crashes_leaves_the_others_standing():
    report = Desk(
        {"supervisor": split(("events", "A"), ("fines", "B")), "A": [RuntimeError("bug")], "B": ["Small."]}
    ).ask()
    assert [(run.fault, run.text) for run in report.runs] == [(Fault.CRASHED, ""), (None, "Small.")]
    assert report.gaps == [Gap("A", "failed")]


def test_a_branch_that_hangs_is_left_at_the_deadline_and_changes_nothing_later():
    release, returned = threading.Event(), threading.Event()

    def hang(request):
        release.wait(10)
        returned.set()
        return call("find_book", title="Late")

    desk = Desk({"supervisor": split(("shelves", "A"), ("fines", "B")), "A": [hang], "B": ["Small."]}, seconds=1)
    report = desk.ask()
    before = repr(report)
    release.set()
    assert returned.wait(10)
    assert [(run.fault, run.text) for run in report.runs] == [(None, "Small."), (Fault.TIMEOUT, "")]
    assert (repr(report), desk.calls_made) == (before, [])


def test_the_fallback_redoes_only_the_branch_that_failed():
    fallback = ScriptedModel({"A": ["From the fallback."]}, is_remote=False)
    desk = Desk(
        {"supervisor": split(("events", "A"), ("fines", "B")), "A": [ModelError(Fault.RATE_LIMITED)], "B": ["Small."]}
    )
    report = desk.ask(fallback=fallback)
    assert [run.text for run in report.runs] == ["From the fallback.", "Small."]
    assert ([run.fault for run in report.abandoned], report.gaps) == ([Fault.RATE_LIMITED], [])
