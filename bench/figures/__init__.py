"""From cells to tables, to records, and to the performance page with its charts."""
