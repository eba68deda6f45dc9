# Servers and workers. They need no OpenGL, so the image has none.
FROM python:3.13-slim
WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir --only-binary=:all: -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd --create-home chatkeep
USER chatkeep
WORKDIR /home/chatkeep
ENTRYPOINT ["chatkeep"]
