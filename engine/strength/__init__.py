"""Hand ranks, hand strength and equity."""
