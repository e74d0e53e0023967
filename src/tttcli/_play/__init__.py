"""The interactive game behind `tttcli play`."""
