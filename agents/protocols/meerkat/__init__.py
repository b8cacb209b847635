"""The Meerkat API. It has no wire protocol, so a Java player of ours passes its events on over loopback."""
