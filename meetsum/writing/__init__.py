"""From a meeting's turns to its minutes: spot, write, check, reconcile."""
