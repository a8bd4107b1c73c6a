"""Users, players, game masters, invitations and sign-in."""
