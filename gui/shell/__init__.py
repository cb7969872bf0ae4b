"""The window around the views: menus, start page, opening and saving."""
