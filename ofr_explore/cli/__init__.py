"""The `ofr-explore` command."""
