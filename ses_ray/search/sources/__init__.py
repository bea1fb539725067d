"""The sources of proposals. Each is a `search.state.Source`, and `search/schedule.py` lists them."""
