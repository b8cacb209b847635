"""The `paper` method: HoldemML as published."""
