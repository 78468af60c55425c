"""The dock, cameras, photos, speech and lettering, and what Android does differently."""
