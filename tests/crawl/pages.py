"""Small parts for the sites that the tests serve."""


def links(*addresses):
    return "".join(f'<a href="{address}">to {address}</a>' for address in addresses)


def moved(target, status=302, **headers):
    return status, {"Location": target} | headers, ""


def typed(content_type, body, **headers):
    return 200, {"Content-Type": content_type} | headers, body
