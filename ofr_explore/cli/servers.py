"""How Voila and JupyterLab are set up for the explorer."""

from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from traitlets import Bool
from traitlets.config import Config
from voila.app import Voila

from .serve import LOOPBACK

# Well above the largest upload, so that a file over that limit gets a message. A larger message
# would drop the connection without one.
LARGEST_MESSAGE = 256 * 2**20
# Seconds after which the kernel of a page that closed without saying so is shut down.
IDLE = 120


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once. By default TCP holds small ones back for up to 40 ms."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


class DashboardServer(Voila):
    """Voila, which prints its address once it is listening."""

    browse = Bool(True, config=True)

    def launch_browser(self) -> None:
        print(f"The dashboard is at {self.display_url} (Ctrl-C stops it)", flush=True)
        if self.browse:
            super().launch_browser()


def voila_config(port: int, browse: bool) -> Config:
    config = Config()
    config.DashboardServer = Config(
        ip=LOOPBACK,
        port=port,
        browse=browse,
        log_level="ERROR",
        kernel_websocket_connection_class=PromptConnection,
        # Refusing other host names keeps a web page from reaching the server by DNS rebinding.
        tornado_settings={
            "websocket_max_message_size": LARGEST_MESSAGE,
            "allow_remote_access": False,
        },
    )
    config.VoilaConfiguration.template = "ofr"
    config.MappingKernelManager = Config(
        cull_idle_timeout=IDLE, cull_interval=IDLE // 4, cull_busy=True
    )
    config.MappingKernelManager.transport_encryption = "auto"
    return config


def lab_options(folder: Path, port: int, browse: bool) -> list[str]:
    return [
        f"--ip={LOOPBACK}",
        f"--port={port}",
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.open_browser={browse}",
        "--LabApp.default_url=/lab/tree/index.ipynb",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        f"--ServerApp.kernel_websocket_connection_class={__name__}.PromptConnection",
        f"--ServerApp.tornado_settings={ {'websocket_max_message_size': LARGEST_MESSAGE} }",
        "--allow-root",
    ]
