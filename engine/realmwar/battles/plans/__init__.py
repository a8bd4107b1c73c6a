"""Battle plans: their schema, their events, and the battlefield AI that generates them."""
