"""Optional Facebook Login: a name and a picture for the leaderboard."""
