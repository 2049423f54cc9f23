"""From a suite and its runs to the one Analysis that every output renders."""
