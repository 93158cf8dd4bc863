import { Dialog } from '../ui/dialog.tsx';
import { ProjectSetup } from './project-setup.tsx';

export function AddProjectDialog() {
  return (
    <Dialog title="Add a project" className="add-project">
      <p>A project is a folder that agents work in.</p>
      <ProjectSetup />
    </Dialog>
  );
}
