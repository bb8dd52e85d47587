from agents.models import AgentRun, Handoff, Trace
from reservo_site.chat.models import Conversation, Message, StaffReply, Turn
from reservo_site.common.registries import Held

HELD = [
    Held(Trace, whose="turn__member", is_deleted=True),
    Held(Conversation, "conversations", "id title created_at", is_deleted=True, free_text="title"),
    Held(
        Turn,
        "messages",
        "id conversation created_at text answer feedback comment",
        free_text="text answer facts parts progress comment",
    ),
    Held(StaffReply, "staff_replies", "turn created_at text", whose="turn__member", free_text="text"),
    Held(Message, whose="turn__member", free_text="text"),
    Held(
        AgentRun,
        "agent_runs",
        "trace__turn agent model task",
        whose="trace__turn__member",
        free_text="task briefing history steps gaps stops error",
    ),
    Held(Handoff, whose="", free_text="reason task context"),
]
