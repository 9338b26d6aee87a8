"""The four-wheel chassis of Chekin and Kukovinets."""
