"""The networks, apart from the maths that trains them."""
