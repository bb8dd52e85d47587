from django.apps import apps

from reservo_site.common.registries import declared


def test_every_table_with_a_member_is_in_their_download():
    ours = [model for model in apps.get_models() if not model._meta.proxy]
    with_a_member = {model for model in ours if "member" in [field.name for field in model._meta.fields]}
    assert len(with_a_member) > 8
    assert with_a_member - {held.model for held in declared("personal_data", "HELD") if held.name} == set()
