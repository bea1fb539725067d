"""The methods. Each proposes networks, has the core train them, and hands on those worth verifying."""
