"""The built-in engine, with the encoder if it has been fetched: the median turn, and the worst long message."""

import statistics

from benchmarks.support import median_ms, milliseconds, report, set_up

LONG = {
    "many requests": "Quote Focus for 2 hours, is Studio free on Friday and can I bring my dog? ",
    "no punctuation": "how much is studio what is free tomorrow book focus at 4 is there wifi ",
    "series": "book a room for 2 every monday and friday 9 to 10 for 150 weeks. ",
    "chatter": "so anyway my cousin said that the weather in the mountains was odd, ",
    "numbers": "1 2 3 4 5 6 7 8 9 10 11 12 ",
    "ranges": "10-11 ",
    "commas": "a, ",
    "days": "reserva Focus el lunes y el martes a las 4 y ",
    "nonsense": "xqzt vrbl wkjh plmq ",
    "conditions": "if and so, ",
}


def main() -> None:
    set_up(RESERVO_ENCODER="auto")
    from reservo_site.accounts.models import User
    from reservo_site.concierge.builtin.warmup import engine_status, warm_up
    from reservo_site.operations.evaluation.cases import SHIPPED, read_cases
    from tests.support.space import Chat

    warm_up()
    print(f"     {engine_status().partition(' in /')[0]}")
    member = User.objects.get(username="pro")
    turns, pages = [], []
    for case in read_cases(SHIPPED):
        chat = Chat(member)
        turns += [milliseconds(lambda chat=chat, turn=turn: chat.say(turn.say)) for turn in case.turns]
        pages.append(median_ms(lambda chat=chat: chat.client.get("/"), 1))
    turn, page = statistics.median(turns), statistics.median(pages)
    report("Median turn, over the empty chat page", turn / page, 3, f"{turn:.1f} ms and {page:.1f} ms")
    long = {name: milliseconds(lambda text=text: Chat(member).say((text * 1000)[:2000])) for name, text in LONG.items()}
    slowest = max(long, key=long.__getitem__)
    report("Slowest 2,000-character message, in seconds", long[slowest] / 1000, 1, slowest)


if __name__ == "__main__":
    main()
