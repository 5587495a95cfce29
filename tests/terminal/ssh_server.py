"""An SSH server for one test, on loopback. Its keys and settings, and its client's, are throwaway."""

import os
import pwd
import shutil
import socket
import subprocess
import threading

from support import environment

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
# Run by root, sshd confines its unprivileged half here. Its service would make the folder.
EMPTY_FOLDER = "/run/sshd"
HOST = "server"


class SshServer:
    """`client` is the start of an ssh command that reaches HOST, where `home` is $HOME."""

    def __init__(self, home):
        self._folder = home / "ssh"
        self._folder.mkdir()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.sessions = []
        self.client = ["ssh", "-F", str(self._folder / "client")]
        if os.geteuid() == 0:
            os.makedirs(EMPTY_FOLDER, mode=0o755, exist_ok=True)
        self._configure(home)
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def _configure(self, home):
        key = self._folder / "key"
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        (self._folder / "hosts").write_text(f"{HOST} {key.with_suffix('.pub').read_text()}")
        (self._folder / "server").write_text(f"""
            HostKey "{key}"
            AuthorizedKeysFile "{key}.pub"
            AuthenticationMethods publickey
            StrictModes no
            PermitUserRC no
            PrintMotd no
            SetEnv "HOME={home}" "PATH={environment()['PATH']}" LANG=C.UTF-8 XDG_STATE_HOME={os.devnull}
        """)
        (self._folder / "client").write_text(f"""
            HostName 127.0.0.1
            Port {self._listener.getsockname()[1]}
            User {pwd.getpwuid(os.getuid()).pw_name}
            HostKeyAlias {HOST}
            UserKnownHostsFile "{self._folder}/hosts"
            GlobalKnownHostsFile /dev/null
            IdentityFile "{key}"
            IdentityAgent none
            KexAlgorithms curve25519-sha256
            BatchMode yes
        """)

    def _serve(self):
        """Hands each connection to an sshd, as inetd does, so the port is never up for grabs."""
        command = [SSHD, "-i", "-f", self._folder / "server", "-E", self._folder / "log"]
        while True:
            try:
                connection, _ = self._listener.accept()
            except OSError:
                return
            with connection:
                self.sessions.append(subprocess.Popen(command, stdin=connection, stdout=connection))

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._listener.close()
        for session in self.sessions:
            session.terminate()
            session.wait()
