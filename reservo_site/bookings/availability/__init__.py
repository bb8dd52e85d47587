"""What can be booked and when: the rules, a plan's limits, what is free, searches and calendars."""
