"""Between servers: leases, who owns each battle, and calls to its owner."""
