"""Event chains (Toro Isaza et al. 2023): what characters do, and what is done to them."""
