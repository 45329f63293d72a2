from toffee_app.agents.project_memory import memory_for
from toffee_app.memory import projects, recall


def test_repositories_of_one_name_have_their_own_memories(project, home):
    twin = project.parent / "other" / project.name
    (twin / ".git").mkdir(parents=True)
    assert [memory_for(each) for each in (project, twin, project / "src")] == ["my-shop", "my-shop-2", "my-shop"]
    projects.add(memory_for(home), "Said at home")
    assert recall.project_at(home / "elsewhere") is None
