from reservo_site.operations.evaluation.judging import invented_amounts


def test_only_a_cards_total_and_a_moves_difference_may_be_worked_out():
    booked = [{"action": "book", "price_cents": cents, "fee_cents": 0} for cents in (3200, 4000)]
    moved = {"action": "move", "price_cents": 7500, "fee_cents": 0, "moved_from": {"price_cents": 12000}}
    answer = "$72.00 in all, and the move costs $45.00 less. That makes $147.00, or $8.00 apart."
    assert invented_amounts(answer, [], [*booked, moved]) == {14700, 800}
