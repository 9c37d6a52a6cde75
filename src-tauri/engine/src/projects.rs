use bobbin_domain::{Project, ProjectId, Result, same_name};

use crate::names::{name_taken, unknown_name};
use crate::{Engine, Notice};

impl Engine {
    pub async fn projects(&self) -> Result<Vec<Project>> {
        self.store.read().await?.projects().await
    }

    pub async fn project_named(&self, name: &str) -> Result<Project> {
        let projects = self.projects().await?;
        let found = projects.iter().find(|project| same_name(&project.name, name) || project.id.as_str() == name);
        found
            .cloned()
            .ok_or_else(|| unknown_name("project", name, projects.iter().map(|project| project.name.as_str())))
    }

    /// Unless `is_new`, it changes the project with that id.
    pub async fn save_project(&self, project: Project, is_new: bool) -> Result<Project> {
        let (mut project, mut writer) = (project.checked()?, self.write().await?);
        let folder_before = if is_new { None } else { writer.project(&project.id).await?.folder };
        // One whose folder has gone can still be edited.
        if let Some(folder) = project.folder.as_mut().filter(|folder| Some(&**folder) != folder_before.as_ref()) {
            *folder = self.check_folder(folder.as_ref())?;
        }
        if writer.projects().await?.iter().any(|other| other.id != project.id && same_name(&other.name, &project.name))
        {
            return Err(name_taken("a project", &project.name));
        }
        writer.save_project(&project).await?;
        writer.commit().await.map(|()| project)
    }

    /// Its instructions and files go, and its threads stay.
    pub async fn remove_project(&self, id: &ProjectId) -> Result<()> {
        let mut writer = self.write().await?;
        writer.remove_project(id).await?;
        writer.commit().await.map(|()| self.notify(Notice::Everything))
    }
}
