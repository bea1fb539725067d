"""From trained decimals to exact constants. Nothing here decides a status: it only proposes."""
