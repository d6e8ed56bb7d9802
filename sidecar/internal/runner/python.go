package runner

import "os"

func preparePython(l *launch) error {
	folder, err := l.install("python")
	if err != nil {
		return err
	}
	return l.extend("PYTHONPATH", folder, string(os.PathListSeparator), "python", "python3", "pytest", "uv", "poetry")
}
