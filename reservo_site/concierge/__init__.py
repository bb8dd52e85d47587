"""Introduces the agents to the bookings: prompts, tools, facts and the composed answer."""
