"""Draw plots with matplotlib, without a display and without pyplot's global figures."""
