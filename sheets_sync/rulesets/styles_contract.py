"""Rows as someone would type them."""

from collections.abc import Mapping

TypedValue = str | int | float
TypedRow = Mapping[str, TypedValue]
