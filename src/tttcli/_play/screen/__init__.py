"""The full-screen game, `tttcli play --tui`. It needs Textual."""
