# A good dataset in about an hour on two cores. These are the defaults, so nothing is overlaid.
