"""The peers. Each runs in the peers' own environment, imports nothing of meetsum and prints one line of JSON."""
