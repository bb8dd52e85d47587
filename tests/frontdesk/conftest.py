import pytest
from django.contrib.auth.models import Group

from reservo_site.accounts.models import User
from tests.support.space import client_for


@pytest.fixture
def desk(space):
    clerk = User.objects.create_user("desk", is_staff=True)
    clerk.groups.add(Group.objects.get(name="Front desk"))
    return client_for(clerk)
