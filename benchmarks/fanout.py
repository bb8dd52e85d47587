"""A three-way fan-out through the real SDKs, with 500 ms a model call."""

from benchmarks.support import median_ms, report, set_up
from tests.support.provider import THREE_WAY, Provider

CALL_SECONDS, LONGEST_CHAIN = 0.5, 3


def main() -> None:
    set_up()
    from django.test import override_settings

    from reservo_site.accounts.models import User
    from tests.support.space import Chat

    chat = Chat(User.objects.get(username="pro"))
    for protocol in ("anthropic", "openai"):
        with Provider(CALL_SECONDS) as provider, override_settings(**provider.settings(protocol)):
            trace = chat.say(THREE_WAY)["trace"]
            assert (trace["model_calls"], trace["fallback"]) == (7, "")
            ms = median_ms(lambda: chat.say(THREE_WAY), 5)
        chain_ms = CALL_SECONDS * LONGEST_CHAIN * 1000
        report(f"Three-way fan-out by {protocol}, over its longest chain", ms / chain_ms, 1.1, f"{ms:.0f} ms")


if __name__ == "__main__":
    main()
