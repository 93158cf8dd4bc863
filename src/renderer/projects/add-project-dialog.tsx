import { Dialog } from '../ui/dialog.tsx';
import { FolderForm } from './folder-form.tsx';

export function AddProjectDialog() {
  return (
    <Dialog title="Add a project" className="add-project">
      <p>A project is a folder that agents work in.</p>
      <FolderForm />
    </Dialog>
  );
}
