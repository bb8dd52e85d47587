from django.dispatch import Signal

time_freed = Signal()  # Sent with `room_id` and `now`, in the transaction that gives up some of a room's time.
turned_away = Signal()  # Sent with `stay` and `now`, when a member waits for it or, outside the chat, is refused it.
