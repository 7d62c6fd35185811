"""What hosting strangers needs around the game: accounts, mail, moderation and rounds."""
